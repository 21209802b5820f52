# PUBLISHED figures, not ours: Cadenas, Garrido & Martínez (2013), "Improving a fuzzy
# discretization process by bagging", doi:10.5220/0004553402010212, Tables 1 to 3 and section 4.
# They are only shown beside our results, and never feed a fit or a score.
settings:
  plan:
    RepeatedStratifiedKFold: {n_splits: 5, n_repeats: 3}
    RepeatedKFold: {n_splits: 5, n_repeats: 3}
  partitioner:
    OFPDiscretizer: &search
      {population_size: 100, n_generations: 250, crossover_rate: 0.8, mutation_rate: 0.1, crisp: false}
    BagOFPDiscretizer: {<<: *search, delta: 20, beta: 30}
  model:
    FuzzyForestClassifier: {n_estimators: 500, max_features: sqrt}

# The Wilcoxon p in the last row of each table.
overall_p: {table2: 0.5805, table3: 2.2e-16}

# Accuracies are percentages, as [mean, standard deviation].
datasets:
  australian:
    abbreviation: AUS
    size: {rows: 690, attributes: 14, classes: 2}
    ofp: {train: [99.85, 0.15], test: [86.42, 2.94]}
    bagofp: {train: [100, 0.00], test: [86.81, 3.12]}
    p: 0.1768
  breast_cancer_wisconsin:
    abbreviation: BCW
    size: {rows: 699, attributes: 9, classes: 2}
    ofp: {train: [99.74, 0.10], test: [96.13, 1.27]}
    bagofp: {train: [98.19, 0.22], test: [95.90, 1.55]}
    p: 0.7772
  heart_statlog:
    abbreviation: HEA
    size: {rows: 270, attributes: 13, classes: 2}
    ofp: {train: [97.84, 0.54], test: [79.01, 5.34]}
    bagofp: {train: [98.92, 0.41], test: [79.26, 6.56]}
    p: 0.5092
  iris:
    abbreviation: IRP
    size: {rows: 150, attributes: 4, classes: 3}
    ofp: {train: [97.78, 0.92], test: [96.67, 3.26]}
    bagofp: {train: [98.98, 0.62], test: [96.22, 3.16]}
    p: 0.6578
  vehicle:
    abbreviation: VEH
    size: {rows: 946, attributes: 18, classes: 4}
    ofp: {train: [93.60, 0.47], test: [71.16, 3.48]}
    bagofp: {train: [99.99, 0.02], test: [71.55, 4.80]}
    p: 0.4325
  adenocarcinoma:
    abbreviation: ADE
    size: {rows: 76, attributes: 9868, classes: 2}
    ofp: {train: [84.32, 2.05], test: [81.94, 9.96]}
    bagofp: {train: [100, 0.00], test: [85.06, 9.83]}
    p: 0.01102
  appendicitis:
    abbreviation: APE
    size: {rows: 106, attributes: 7, classes: 2}
    ofp: {train: [90.33, 1.80], test: [88.33, 7.95]}
    bagofp: {train: [94.02, 0.86], test: [90.25, 5.72]}
    p: 0.00529
  glass:
    abbreviation: GLA
    size: {rows: 214, attributes: 9, classes: 7}
    ofp: {train: [85.82, 1.03], test: [69.80, 5.60]}
    bagofp: {train: [100, 0.00], test: [73.38, 6.68]}
    p: 0.01199
  ionosphere:
    abbreviation: ION
    size: {rows: 351, attributes: 34, classes: 2}
    ofp: {train: [95.89, 0.41], test: [93.07, 2.38]}
    bagofp: {train: [100, 0.00], test: [94.11, 2.05]}
    p: 0.00424
  prostate:
    abbreviation: PRO
    size: {rows: 102, attributes: 6033, classes: 2}
    ofp: {train: [94.93, 1.36], test: [89.84, 6.98]}
    bagofp: {train: [100, 0.00], test: [93.78, 5.36]}
    p: 0.00464
  sonar:
    abbreviation: SON
    size: {rows: 208, attributes: 60, classes: 2}
    ofp: {train: [93.59, 1.59], test: [80.31, 5.11]}
    bagofp: {train: [100, 0.00], test: [83.68, 4.72]}
    p: 0.00105
  spectf:
    abbreviation: SPE
    size: {rows: 267, attributes: 44, classes: 2}
    ofp: {train: [79.81, 0.97], test: [79.41, 4.12]}
    bagofp: {train: [100, 0.00], test: [81.78, 4.58]}
    p: 0.00108
  srbct:
    abbreviation: SRB
    size: {rows: 63, attributes: 2308, classes: 4}
    ofp: {train: [94.58, 1.72], test: [78.46, 13.54]}
    bagofp: {train: [100, 0.00], test: [96.79, 3.77]}
    p: 0.00109
  wdbc:
    abbreviation: WDB
    size: {rows: 569, attributes: 31, classes: 2}
    ofp: {train: [93.99, 0.41], test: [93.79, 2.23]}
    bagofp: {train: [100, 0.00], test: [95.49, 1.66]}
    p: 0.00692
  wine:
    abbreviation: WIN
    size: {rows: 178, attributes: 13, classes: 3}
    ofp: {train: [94.33, 1.28], test: [93.82, 3.54]}
    bagofp: {train: [100, 0.00], test: [97.57, 1.76]}
    p: 0.00253
