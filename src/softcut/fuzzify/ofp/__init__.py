"""OFP_CLASS and BAGOFP_CLASS (Cadenas, Garrido & Martínez 2013)."""
