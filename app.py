import streamlit as st

from fairdash.ui.server import keep_data_here
from fairdash.ui.shell import main

keep_data_here()
app = st.App(main)
