import streamlit as st

from fairdash.ui.server import MIDDLEWARE, keep_data_here, lifespan
from fairdash.ui.shell import main

keep_data_here()
app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE)
