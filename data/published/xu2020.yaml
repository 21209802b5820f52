# PUBLISHED figures, not ours: Xu, Wang, Meng & Zhang (2020), doi:10.1051/jnwpu/20203820434,
# Tables 1 to 4 and section 3. They are only shown beside our results, and never feed a fit or a score.
settings:
  plan:
    ShuffleSplit: {test_size: 0.2}
  partitioner:
    FORDADiscretizer:
      {beta: 0.15, n_trees: 30, life_time: 6, lsc: 2, gsc: 1, transfer_rate: 0.1, top_m: 10, eta: 0.1}

# `svm` is accuracy in percent (Table 2), and `cart` is training time in seconds (Table 3).
datasets:
  iris:
    size: {rows: 150, classes: 3, continuous: 4}
    svm: {modified_chi2: 93.3, caim: 92.0, tsd: 94.7, smd: 92.7, forda: 97.3}
  flags:
    size: {rows: 194, classes: 8, continuous: 2}
    svm: {modified_chi2: 84.5, caim: 85.1, tsd: 88.7, smd: 87.6, forda: 89.2}
  breast_cancer_wisconsin:
    size: {rows: 699, classes: 2, continuous: 9}
    svm: {modified_chi2: 95.7, caim: 96.3, tsd: 95.3, smd: 96.1, forda: 95.5}
    cart: {none: 0.9, modified_chi2: 0.84, caim: 0.89, tsd: 0.72, smd: 0.75, forda: 0.74}
  adult:
    size: {rows: 48842, classes: 2, continuous: 6}
    svm: {modified_chi2: 85.1, caim: 82.6, tsd: 93.5, smd: 94.0, forda: 95.8}
    cart: {none: 11.23, modified_chi2: 8.16, caim: 8.21, tsd: 7.51, smd: 7.89, forda: 7.25}
  heart_statlog:
    size: {rows: 270, classes: 2, continuous: 6}
    svm: {modified_chi2: 76.7, caim: 81.5, tsd: 76.3, smd: 80.7, forda: 83.3}
    cart: {none: 0.34, modified_chi2: 0.27, caim: 0.28, tsd: 0.24, smd: 0.26, forda: 0.24}

# Table 4 gives only means over these datasets: accuracy in percent, and training time in seconds.
table4:
  datasets: [iris, breast_cancer_wisconsin, adult]
  caim: {c45_accuracy: 88.7, network_accuracy: 90.3, c45_seconds: 5.85, network_seconds: 7.23}
  kmeans: {c45_accuracy: 89.5, network_accuracy: 92.8, c45_seconds: 5.71, network_seconds: 6.84}
  dsm: {c45_accuracy: 91.1, network_accuracy: 92.5, c45_seconds: 5.59, network_seconds: 6.97}
  forda: {c45_accuracy: 92.4, network_accuracy: 94.8, c45_seconds: 5.42, network_seconds: 6.62}
