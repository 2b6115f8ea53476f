"""Which targets a network outputs: SDC, least width and dimension, with certificates."""
