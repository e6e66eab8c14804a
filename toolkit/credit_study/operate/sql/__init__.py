"""An additive model as one query. A name or a label enters it only through `steps`."""
