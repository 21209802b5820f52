# Every partition, selection and model on every classification dataset. It takes CPU hours:
#     snakemake --cores 8 benchmark --configfile examples/whole_grid.yaml
studies:
  benchmark:
    datasets:
      [adenocarcinoma, adult, appendicitis, australian, breast_cancer_wisconsin, flags, glass,
       heart_statlog, ionosphere, iris, new_thyroid, pima, prostate, sonar, spectf, srbct, vehicle,
       veteran, wdbc, wine]
    overrides:
      adult: {replace: {svm: linear_svm}}
    blocks:
      partitions:
        grid: {selectors: [none, selector, bhatt_selector], models: [forest, svm, tree]}
