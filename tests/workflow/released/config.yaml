# Laid over tests/smoke.yaml. The first release made results/ from these settings, in its own keys.
estimators:
  ten_trees:
    path: softcut.FuzzyForestClassifier
    params: {splits: multiway, bootstrap: true, n_estimators: 10, max_features: sqrt}
    probes:
      - {path: softcut.study.cadenas2013.probes.rescore, params: {variants: {mwf1: {combiner: MWF1}}}}
  linear_svm: {first_splits: 2}
methods:
  forest: caim+ten_trees
  onehot: caim+linear_svm
studies:
  cadenas2013: null
  xu2020: null
  bhatt2005: null
  benchmark: null
  kept:
    datasets: [iris_sklearn]
    methods: [forest, onehot, caim_cart, constant]
    plan: holdout10
    params: {cart: {max_depth: 1}}
    comparisons: [[forest, caim_cart]]
