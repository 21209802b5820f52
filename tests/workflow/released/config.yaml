# Laid over tests/smoke.yaml. The first release made results/ from it.
estimators:
  ten_trees:
    path: softcut.FuzzyForestClassifier
    params: {splits: multiway, bootstrap: true, n_estimators: 10, max_features: sqrt}
    rescore: {mwf1: {combiner: MWF1}}
  linear_svm: {first_splits: 2}
methods:
  forest: {partitioner: caim, model: ten_trees}
  onehot: {partitioner: caim, model: linear_svm}
  caim_cart: {params: {cart: {max_depth: 1}}}
studies:
  cadenas2013: null
  xu2020: null
  bhatt2005: null
  benchmark: null
  kept:
    own_jobs: [caim]
    blocks:
      main: {datasets: [iris_sklearn], methods: [forest, onehot, caim_cart, constant], plan: holdout10}
    comparisons: [[forest, caim_cart]]
