# The testable claims of the three papers, in our words. The workflow applies each one's rule and
# writes results/claims.csv. `published` quotes the paper's figure; `readings` repeats the rule under
# other readings of the paper; `rests_on` names what we had to reconstruct.
shared:
  rules:
    - &level
      path: softcut.study.claims.rules.level
      params: {points: [2, 5]}
      words: Reproduced if our mean is at most 2 points below the paper's, and partly if at most 5.
    - &near
      path: softcut.study.claims.rules.level
      params: {points: [2, 5], two_sided: true}
      words: Reproduced if our mean is within 2 points of the paper's, and partly if within 5.
    - &lead
      path: softcut.study.claims.rules.lead
      words: >-
        Partly if it leads each rival on most datasets and, for accuracy, on average. Reproduced if
        the lead is also significant: by Wilcoxon's test across datasets where there are enough of
        them, and otherwise by the corrected t-test on most datasets, with Holm's correction.
    - &lead_on_each
      path: softcut.study.claims.rules.lead_on_each
      params: {corrected: false}
      words: >-
        Reproduced if the paper's own test, Wilcoxon's on the folds, finds the lead on every
        dataset. Partly if it does on most, or if the method is ahead on all.
    - &no_difference
      path: softcut.study.claims.rules.no_difference
      params: {points: 2}
      words: >-
        Reproduced if the means are within 2 points and the corrected t-test, with Holm's
        correction, finds a difference on no dataset. Partly if one of the two holds.
    - &extreme
      path: softcut.study.claims.rules.extreme
      words: >-
        Reproduced if the means are in that order on all datasets, or on all but one where the
        paper has an exception or gives only an average. Partly if they are on most.
    - &never_ends
      path: softcut.study.bhatt2005.claims.never_ends
      words: >-
        Reproduced if the search passes its work budget on every split, and partly if it does on
        some. Our machine and compiled code are far faster than those of 2005.
    - &error_level
      path: softcut.study.bhatt2005.claims.error_level
      params: {factors: [1.1, 1.5]}
      words: Reproduced if our mean error is at most 1.1 times the paper's, and partly if at most 1.5.
  datasets:
    - &enough_rows [australian, breast_cancer_wisconsin, heart_statlog, iris, vehicle]
    - &few_rows
      [adenocarcinoma, appendicitis, glass, ionosphere, prostate, sonar, spectf, srbct, wdbc, wine]
    - &xu [iris, flags, breast_cancer_wisconsin, adult, heart_statlog]
    - &xu_cart [breast_cancer_wisconsin, adult, heart_statlog]
    - &xu_other [iris, breast_cancer_wisconsin, adult]
    # The synthetic data is a stand-in, so it decides nothing.
    - &bhatt [operator, gas_furnace, new_thyroid, pima, veteran]

papers:
  cadenas2013:
    citation: >-
      Cadenas, Garrido & Martínez (2013), "Improving a fuzzy discretization process by bagging",
      doi:10.5220/0004553402010212.
    about: >-
      OFP takes candidate cuts from a decision tree, and a genetic algorithm turns them into fuzzy
      sets. BAGOFP bags both phases, to help where a table has few rows for its width. Both are
      judged by the accuracy of a fuzzy random forest on their sets.
    deviations:
      - >-
        The paper only cites its forest and names no combiner, so the forest is a reconstruction. It
        averages class shares. Two recalled combiners, and another reading of the number of
        attributes that a node draws, are shown beside it.
      - The fitness formula is damaged in our copy. We read it with joint probabilities.
      - BAGOFP draws its β samples once a fit, where the paper draws them in every fitness call.
      - Folds are stratified; the paper does not say.
      - >-
        Vehicle has 846 rows, not 946. Glass has 6 classes that occur, not 7. WDBC has 30 attributes
        without its ID, not 31.
      - >-
        SRBCT is the unstandardised copy of the ISLP package, and Adenocarcinoma a third party's
        conversion, so neither need equal the authors' file.
      - The curves of Figures 2 and 3 are not available as numbers, so only ours are drawn.
    claims:
      - claim: BAGOFP is more accurate than OFP where rows are few for the number of attributes.
        published: 89.19% against 84.88% on ten datasets, p = 2.2e-16
        rule: *lead
        params: {method: bagofp, rivals: [ofp], datasets: *few_rows}
        readings:
          √ of the usable attributes: {method: bagofp_sqrt_usable, rivals: [ofp_sqrt_usable]}
        rests_on: the forest
      - claim: BAGOFP's lead is significant on each of the ten datasets with few rows.
        published: p from 0.001 to 0.012
        rule: *lead_on_each
        params: {method: bagofp, rival: ofp, datasets: *few_rows}
        readings:
          the corrected t-test, which allows for overlapping folds: {corrected: true}
          √ of the usable attributes: {method: bagofp_sqrt_usable, rival: ofp_sqrt_usable}
        rests_on: the forest
      - claim: BAGOFP averages about 89% on the ten datasets with few rows.
        published: 89.19%
        rule: *level
        params: {method: bagofp, datasets: *few_rows, at: [bagofp, test, 0]}
        readings:
          √ of the usable attributes: {method: bagofp_sqrt_usable}
        rests_on: the forest
      - claim: OFP averages about 85% on the ten datasets with few rows.
        published: 84.88%
        rule: *near
        params: {method: ofp, datasets: *few_rows, at: [ofp, test, 0]}
        readings:
          √ of the usable attributes: {method: ofp_sqrt_usable}
        rests_on: the forest
      - claim: Where rows are plentiful, bagging makes no difference.
        published: 85.95% against 85.88% on five datasets, p = 0.58
        rule: *no_difference
        params: {method: bagofp, rival: ofp, datasets: *enough_rows}
        readings:
          √ of the usable attributes: {method: bagofp_sqrt_usable, rival: ofp_sqrt_usable}
        rests_on: the forest
      - claim: BAGOFP fits the training rows better than OFP where rows are few.
        published: 99.40% against 90.76%
        rule: *extreme
        params:
          {method: bagofp, rivals: [ofp], datasets: *few_rows, metric: train_accuracy, scale: 100, unit: percent}
        rests_on: the forest
      - claim: Bagging gives cuts to more attributes where rows are few.
        published: stated without figures
        rule: *extreme
        params: {method: bagofp, rivals: [ofp], datasets: *few_rows, metric: n_cut_columns, unit: attributes}
        rests_on: the fitness
      - claim: Accuracy rises with the number of bagged trees, δ.
        published: Figures 2 and 3, on Glass and Ionosphere
        rule: *lead
        params:
          method: "bagofp:delta=20:beta=1"
          rivals: ["bagofp:delta=1:beta=1"]
          datasets: [glass, ionosphere]
        rests_on: the forest
      - claim: Once δ has risen, accuracy levels off.
        published: Figures 2 and 3, on Glass and Ionosphere
        rule: *no_difference
        params:
          method: "bagofp:delta=20:beta=32"
          rival: "bagofp:delta=20:beta=1"
          datasets: [glass, ionosphere]
        rests_on: the forest

  xu2020:
    citation: Xu, Wang, Meng & Zhang (2020), in Chinese, doi:10.1051/jnwpu/20203820434.
    about: >-
      FORDA searches the cuts of all attributes together by forest optimization, and scores them by
      a variable-precision rough-set dependency. It is compared with six discretizers, by the
      accuracy and training time of four classifiers.
    deviations:
      - >-
        The fitness formula and the moves are lost in our copy, so both are reconstructions. The
        paper's stopping rule ends the search in its second round. Verdicts rest on that literal
        search, and a converged one is shown beside it.
      - Modified Chi2, SMD, TSD, DSM and K-means are reconstructions from works that we could not read.
      - The paper describes one 80/20 split. We repeat it, fewer times on Adult.
      - On Adult the SVM is linear, on one-hot bins, and the network stops early.
      - The paper gives no settings for its classifiers, so ours are common ones, untuned.
      - >-
        The paper names no target for Flags. We take religion, which has its eight classes, and
        area and population as its two continuous attributes.
      - The curves of Figure 5 are not available as numbers, so only ours are drawn.
    claims:
      - claim: An SVM is more accurate after FORDA than after Modified Chi2, CAIM, TSD or SMD.
        published: 92.2% on average, against 87.1% to 90.2%
        rule: *lead
        params:
          method: forda_literal_svm
          rivals: &svm_rivals [modified_chi2_svm, caim_svm, tsd_svm, smd_svm]
          datasets: *xu
        readings: &converged_svm
          a converged search: {method: forda_converged_svm}
        rests_on: FORDA and three of its rivals
      - claim: FORDA gives the best SVM on all datasets but one.
        published: best on 4 of 5
        rule: *extreme
        params:
          method: forda_literal_svm
          rivals: *svm_rivals
          datasets: *xu
          metric: test_accuracy
          exceptions: 1
          scale: 100
          unit: percent for the best rival
        readings: *converged_svm
        rests_on: FORDA and three of its rivals
      - claim: Discretizing all attributes together gives a better SVM than Modified Chi2 or CAIM.
        published: 89.7% to 92.2%, against 87.1% and 87.5%
        rule: *lead
        params: {rivals: [modified_chi2_svm, caim_svm], datasets: *xu}
        parts:
          TSD: {method: tsd_svm}
          SMD: {method: smd_svm}
          FORDA: {method: forda_literal_svm}
        rests_on: FORDA, TSD, SMD and Modified Chi2
      - claim: FORDA and an SVM reach about 97% on Iris.
        published: 97.3%
        rule: *level
        params: {method: forda_literal_svm, datasets: [iris], at: [svm, forda]}
        readings: *converged_svm
        rests_on: FORDA
      - claim: FORDA and an SVM reach about 96% on Adult.
        published: 95.8%
        rule: *level
        params: {method: forda_literal_svm, datasets: [adult], at: [svm, forda]}
        readings:
          <<: *converged_svm
          gradient boosting on the raw attributes: {method: gradient_boosting}
        rests_on: FORDA
      - claim: FORDA and an SVM reach about 89% on Flags.
        published: 89.2%
        rule: *level
        params: {method: forda_literal_svm, datasets: [flags], at: [svm, forda]}
        readings:
          <<: *converged_svm
          a random forest on the raw attributes: {method: random_forest}
        rests_on: FORDA and the target of Flags
      - claim: FORDA's accuracy falls as LSC grows.
        published: Figure 5, on Iris, Flags and Adult
        rule: *lead
        params:
          method: "forda_literal_svm:lsc=1"
          rivals: ["forda_literal_svm:lsc=5"]
          datasets: [iris, flags, adult]
        readings:
          a converged search:
            {method: "forda_converged_svm:lsc=1", rivals: ["forda_converged_svm:lsc=5"]}
        rests_on: FORDA
      - claim: CART trains faster after FORDA than on the raw attributes.
        published: 0.65 to 0.82 of the time
        rule: *extreme
        params: &cart_time
          method: forda_literal_cart
          rivals: []
          datasets: *xu_cart
          metric: fit_time_ratio
          lowest: true
          unit: times the raw fit
        readings: &converged_cart
          a converged search: {method: forda_converged_cart}
        rests_on: FORDA
      - claim: CART trains faster after each of the other discretizers than on the raw attributes.
        published: 0.67 to 0.99 of the time
        rule: *extreme
        params: {<<: *cart_time, unit: times}
        parts:
          Modified Chi2: {method: modified_chi2_cart}
          CAIM: {method: caim_cart}
          TSD: {method: tsd_cart}
          SMD: {method: smd_cart}
        rests_on: Modified Chi2, TSD and SMD
      - claim: CART trains faster after FORDA than after the other discretizers.
        published: fastest or tied on 2 of 3 datasets
        rule: *extreme
        params:
          <<: *cart_time
          rivals: [modified_chi2_cart, caim_cart, tsd_cart, smd_cart]
          exceptions: 1
        readings: *converged_cart
        rests_on: FORDA and three of its rivals
      - claim: C4.5 is more accurate after FORDA than after CAIM, K-means or DSM.
        published: 92.4% against 88.7% to 91.1%
        rule: *lead
        params: {method: forda_literal_c45, rivals: [caim_c45, kmeans_c45, dsm_c45], datasets: *xu_other}
        readings:
          a converged search: {method: forda_converged_c45}
        rests_on: FORDA and two of its rivals
      - claim: A neural network is more accurate after FORDA than after CAIM, K-means or DSM.
        published: 94.8% against 90.3% to 92.8%
        rule: *lead
        params:
          method: forda_literal_network
          rivals: [caim_network, kmeans_network, dsm_network]
          datasets: *xu_other
        readings:
          a converged search: {method: forda_converged_network}
        rests_on: FORDA and two of its rivals
      - claim: C4.5 and a neural network train faster after FORDA than after CAIM, K-means or DSM.
        published: 3.0% to 7.4% and 3.2% to 8.4% less time
        rule: *extreme
        params: {datasets: *xu_other, metric: fit_seconds, lowest: true, exceptions: 1, unit: seconds}
        parts:
          C4.5: {method: forda_literal_c45, rivals: [caim_c45, kmeans_c45, dsm_c45]}
          Network: {method: forda_literal_network, rivals: [caim_network, kmeans_network, dsm_network]}
        rests_on: FORDA and two of its rivals

  bhatt2005:
    citation: Bhatt & Gopal (2005), "On fuzzy-rough sets approach to feature selection".
    about: >-
      FRSAR adds attributes while a fuzzy-rough dependency degree rises. The paper computes that
      degree on a compact domain, rejects attributes for good, and judges the selection by fuzzy
      rules that a genetic algorithm tunes.
    deviations:
      - >-
        The paper does not say how a cluster's hull becomes a triangle. We put the feet at the
        extreme rows with a membership of at least 0.2, and also show feet at the neighbouring centres.
      - >-
        The pseudocode rejects attributes against the running best, which contradicts the paper's
        Table 2, and never ends on a tie. We follow the prose, and also show the pseudocode.
      - >-
        The classification rules come from a paper that we could not read, so they are a
        reconstruction. So are the operators of the genetic algorithm.
      - Our FRSAR stops when no attribute raises the dependency degree. The paper's could loop there.
      - The paper describes one 50/50 split. We repeat it, and tune on the first few.
      - The operator data has no public copy. The synthetic data is our own sample of a recalled formula.
      - >-
        Thyroid has three classes, not two. The paper names no target for Veteran; we take the
        status, whose majority share matches the 93% in the remains of its Table 3.
      - Table 3 is too damaged in our copy to quote, except for a speed-up of 622.
    claims:
      - claim: The proposed search is faster than FRSAR, up to some 600 times.
        published: a speed-up of 622
        rule:
          path: softcut.study.bhatt2005.claims.speed_up
          params: {share: 0.5}
          words: >-
            Partly if its median speed-up is above 1. Reproduced if it is faster on every dataset,
            and its largest speed-up is at least half the paper's.
        params: {datasets: *bhatt, shape: hull}
        readings: &neighbours
          feet at the neighbouring centres: {shape: neighbours}
        rests_on: the triangles
      - claim: The proposed search's cost grows more slowly from level to level than FRSAR's.
        published: stated in section 5
        rule:
          path: softcut.study.bhatt2005.claims.slower_growth
          words: >-
            Reproduced if its work grows by a smaller factor a level on every dataset, and partly if
            it does on most.
        params: {datasets: *bhatt, shape: hull}
        readings: *neighbours
        rests_on: the triangles
      - claim: The proposed search evaluates fewer nodes than FRSAR.
        published: on every dataset
        rule: *extreme
        params: &against_frsar
          method: fcm_hull+proposed+rules
          rivals: [fcm_hull+frsar+rules]
          datasets: *bhatt
          metric: search_nodes
          lowest: true
          unit: nodes
        readings: &both_on_neighbours
          feet at the neighbouring centres:
            {method: fcm_neighbours+proposed+rules, rivals: [fcm_neighbours+frsar+rules]}
        rests_on: the triangles
      - claim: The proposed search needs fewer levels than FRSAR.
        published: on every dataset
        rule: *extreme
        params: {<<: *against_frsar, metric: search_levels, unit: levels}
        readings: *both_on_neighbours
        rests_on: the triangles
      - claim: The proposed search keeps fewer features than FRSAR.
        published: 3 or 4 features against 5 to 8
        rule: *extreme
        params: {<<: *against_frsar, metric: n_selected, unit: features}
        readings: *both_on_neighbours
        rests_on: the triangles
      - claim: Rules on the proposed search's features are more accurate than on FRSAR's.
        published: on every dataset
        rule: *lead
        params: {method: fcm_hull+proposed+rules, rivals: [fcm_hull+frsar+rules], datasets: *bhatt}
        readings:
          <<: *both_on_neighbours
          tuned rules: {method: fcm_hull+proposed+tuned_rules, rivals: [fcm_hull+frsar+tuned_rules]}
        rests_on: the triangles and the rules
      - claim: The proposed search selects the features of the paper's Table 2.
        published: gas furnace 1 7 6, Thyroid 2 1 3, Pima 5 2 3 4, Veteran 3 4 6 7
        rule:
          path: softcut.study.bhatt2005.claims.same_features
          words: >-
            Reproduced if our commonest set is the paper's on every dataset. Partly if the sets
            share at least half of their union on average.
        params: {datasets: [gas_furnace, new_thyroid, pima, veteran], shape: hull}
        readings: *neighbours
        rests_on: the triangles
      - claim: Tuned rules on the selected features reach about 77% on Pima.
        published: 77.23%
        rule: *level
        params:
          {method: fcm_hull+proposed+tuned_rules, datasets: [pima], at: [compared, Proposed, score]}
        readings:
          untuned rules: {method: fcm_hull+proposed+rules}
          rules weighted by confidence: {method: fcm_hull+proposed+tuned_confidence_rules}
          untuned rules weighted by confidence: {method: fcm_hull+proposed+confidence_rules}
        rests_on: the triangles, the rules and the tuning
      - claim: Tuned rules on the selected features reach a PI of 0.0014 on the gas furnace.
        published: PI 0.0014
        rule: *error_level
        params: {dataset: gas_furnace, method: fcm_hull+proposed+tuned_rules}
        readings:
          no model at all, just repeating y(t−1): {method: persistence}
        rests_on: the triangles, the tuning and the formula of PI
      - claim: Tuned rules on the selected feature reach a PI of 0.0005 on the operator data.
        published: PI 0.0005
        rule: *error_level
        params: {dataset: operator, method: fcm_hull+proposed+tuned_rules}
        rests_on: the triangles, the tuning and the formula of PI
      - claim: FRSAR does not finish on the gas furnace.
        published: stopped after 10 hours
        rule: *never_ends
        params: {dataset: gas_furnace, shape: hull}
        readings: *neighbours
        rests_on: the triangles
      - claim: FRSAR loops for ever on the operator data.
        published: did not converge
        rule:
          path: softcut.study.claims.rules.untestable
          params: {reason: "Our FRSAR stops when no attribute raises γ, so it cannot loop"}
          words: It needs the authors' own program.
      - claim: Tuned rules on the selected features reach a PI of 0.0018 on the synthetic function.
        published: PI 0.0018
        rule:
          path: softcut.study.claims.rules.untestable
          params: {reason: "The paper's sample is not public, and ours is a stand-in"}
          words: It needs the paper's own data.
