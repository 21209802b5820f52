# What the paper leaves open, and what runs for each reading. docs/verdicts.md explains the keys.
count: 8
lighter: A reading has 4 splits.
plans:
  halves4: {path: sklearn.model_selection.ShuffleSplit, params: {n_splits: 4, test_size: 0.5}}
plan: halves4

choices:
  triangles:
    title: Triangles
    question: Where are the feet of a cluster's triangle?
    options:
      hull:
        title: Hull at 0.2
        reason: We first chose this level because its selections resembled the paper's.
      neighbours:
        title: Neighbouring centres
        reason: It is the usual way to make triangles from centres.
        params: {fcm_hull: {shape: neighbours}}
  rejection:
    title: Rejection
    question: Against which dependency degree is an attribute rejected?
    options:
      prose: {title: As in the prose, reason: The text compares with the level before.}
      listing:
        title: As in the pseudocode
        reason: The listing also compares with the running best.
        params: {proposed: {algorithm: bhatt_listing}}
  weights:
    title: Rule weights
    question: What weighs a classification rule?
    options:
      lower: {title: Lower approximation, reason: The paper calls its rules fuzzy-rough.}
      confidence:
        title: Confidence
        reason: It is the usual weight of a fuzzy rule.
        params: {rules: {weighting: confidence}, tuned_rules: {weighting: confidence}}

blocks:
  selection:
    grid: {partitioners: [fcm_hull], selectors: [proposed, frsar], models: [rules]}
  tuning:
    datasets: [operator, gas_furnace, pima]
    grid: {partitioners: [fcm_hull], selectors: [proposed], models: [tuned_rules]}

controls:
  persistence:
    title: Repeat y(t−1)
    reason: It is the baseline of any forecast.
    datasets: [gas_furnace]
    methods: {fcm_hull+proposed+tuned_rules: persistence}
    within: each
    baseline: true

sizes:
  smoke:
    count: 2
    plans: {halves4: {params: {n_splits: 2}}}
    blocks: {selection: {datasets: [synthetic]}}
