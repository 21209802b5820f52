# Written by `softcut compare`, which replaces it on every run.
studies:
  benchmark:
    blocks:
      partitions:
        grid:
          partitioners:
          - mdlp
          models:
          - svm
      learners:
        grid:
          partitioners:
          - none
          models:
          - naive_bayes
          - logistic
      selectors:
        grid:
          selectors:
          - f_test
          models:
          - knn
      forests:
        grid:
          partitioners:
          - equal_width
          models:
          - tree
          tune:
            equal_width:
              n_bins:
              - 2
              - 4
      selection: null
      references: null
    advice:
      params:
        command: softcut predict plants.comparison NEW_FILE
    datasets:
    - mine
  cadenas2013: null
  xu2020: null
  bhatt2005: null
plans:
  cv3x5:
    params:
      n_splits: 3
      n_repeats: 1
datasets:
  mine:
    path: ../plants.csv
    title: plants.csv
    target: species
