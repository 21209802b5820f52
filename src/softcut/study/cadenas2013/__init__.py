"""The tables and figures of Cadenas, Garrido & Martínez 2013."""
