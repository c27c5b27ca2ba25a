"""The Streamlit shell, its state and the controls that pages share."""
