"""`SoftEncoder` beside the encodings that people use in its place.

The tables and the comparisons were fixed before the encoder was written. It was designed on the
development tables of `readable_tables.py`, and is scored on the held-out tables of
`readable_held_out.py` and those below: 40 with classes and 13 with a quantity. All are sampled and
split as `readable_tables.py` says.

The primary comparisons are three: the mean gain in accuracy over standard scaling for nearest
neighbours, logistic regression and the SVM, each at scikit-learn's default settings. Each has a
two-sided Wilcoxon test over the tables, with Holm's correction, at 0.05. The rest is exploratory:
the lead over splines and plain ramps, the learners with a tuned C, and R².
"""

# Picked as the other held-out tables were, by title, shape and column names.
_MORE_CLASSIFICATION = """
    AER/HealthInsurance insurance
    carData/Arrests released
    carData/Womenlf partic
    carData/WVS poverty
    DAAG/ais sport
    DAAG/leafshape arch
    DAAG/possum sex case
    dslabs/tissue_gene_expression y
    Ecdat/Benefits ui
    Ecdat/Fishing mode price catch
    modeldata/pd_speech class
    modeldata/taxi tip
    openintro/email spam time
    Stat2Data/Hawks Species CaptureTime ReleaseTime BandNumber
    survival/pbc stage id time status
"""
_MORE_REGRESSION = """
    ggplot2/diamonds price
    modeldata/Sacramento price
"""
