# The benchmark with scikit-learn's defaults for three learners, which flatter preprocessing:
#     snakemake --cores 8 benchmark --configfile examples/untuned.yaml
estimators:
  naive_bayes: {unpartitioned: sklearn.naive_bayes.GaussianNB}
studies:
  benchmark:
    params:
      svm: {C: 1}
      logistic: {C: 1}
