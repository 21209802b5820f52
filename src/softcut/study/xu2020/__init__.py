"""The tables, figures, probes and claims of Xu, Wang, Meng & Zhang 2020."""
