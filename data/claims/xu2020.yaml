# The paper's claims, in our words. docs/verdicts.md explains the keys.
citation: Xu, Wang, Meng & Zhang (2020), in Chinese, doi:10.1051/jnwpu/20203820434.
proposed: >-
  FORDA searches the cuts of all attributes together by forest optimization, and scores them by
  a variable-precision rough-set dependency. It is compared with six discretizers, by the
  accuracy and training time of four classifiers.
deviations:
  - >-
    The fitness formula and the moves are lost in our copy, so both are reconstructions. The
    paper's stopping rule ends the search in its second round. The tables show that literal
    search, and a converged one beside it.
  - Modified Chi2, SMD, TSD, DSM and K-means are reconstructions from works that we could not read.
  - The paper describes one 80/20 split. We repeat it, fewer times on Adult.
  - On Adult the SVM is linear, on one-hot bins, and the network stops early.
  - The paper gives no settings for its classifiers, so ours are common ones, untuned.
  - >-
    The paper names no target for Flags. We take religion, which has its eight classes, and
    area and population as its two continuous attributes.
  - The curves of Figure 5 are not available as numbers, so only ours are drawn.
glossary:
  FORDA: the paper's discretizer, which joins forest optimization and rough sets
  SVM: support vector machine
names:
  {modified_chi2_svm: Modified Chi2, caim_svm: CAIM, tsd_svm: TSD, smd_svm: SMD, caim_c45: CAIM,
   kmeans_c45: K-means, dsm_c45: DSM, caim_network: CAIM, kmeans_network: K-means, dsm_network: DSM}
shared:
  - &all [iris, flags, breast_cancer_wisconsin, adult, heart_statlog]
  - &other [iris, breast_cancer_wisconsin, adult]
  - &svm_rivals [modified_chi2_svm, caim_svm, tsd_svm, smd_svm]
claims:
  - id: svm_lead
    phrase: its cuts give a better SVM than four rivals'
    claim: An SVM is more accurate after FORDA than after Modified Chi2, CAIM, TSD or SMD.
    published: 92.2% on average, against 87.1% to 90.2%
    headline: true
    evidence: [tables/table2, figures/figure4, figures/readings]
    rule: lead
    params:
      {method: forda_svm, rivals: *svm_rivals, datasets: *all,
       published: {modified_chi2_svm: 5.1, caim_svm: 4.7, tsd_svm: 2.5, smd_svm: 2.0}}
    rests_on: FORDA and three of its rivals
    earlier_verdict: not reproduced
  - id: best_on_most
    phrase: it is best on all datasets but one
    claim: FORDA gives the best SVM on all datasets but one.
    published: best on 4 of 5
    evidence: [tables/table2]
    rule: count
    params: {method: forda_svm, rivals: *svm_rivals, datasets: *all, exceptions: 1, published: 4}
    rests_on: FORDA and three of its rivals
    earlier_verdict: not reproduced
  - id: joint_beats_single
    phrase: cutting all attributes together beats one at a time
    claim: Discretizing all attributes together gives a better SVM than Modified Chi2 or CAIM.
    published: 89.7% to 92.2%, against 87.1% and 87.5%
    evidence: [tables/table2]
    rule: lead
    params: {rivals: [modified_chi2_svm, caim_svm], datasets: *all}
    parts: {TSD: {method: tsd_svm}, SMD: {method: smd_svm}, FORDA: {method: forda_svm}}
    rests_on: FORDA, TSD, SMD and Modified Chi2
    earlier_verdict: not reproduced
  - id: iris_level
    phrase: it reaches about 97% on Iris
    claim: FORDA and an SVM reach about 97% on Iris.
    published: 97.3%
    evidence: [tables/table2, tables/plausibility]
    rule: single_split
    params: {method: forda_svm, datasets: [iris], at: [svm, forda], rounding: 0.05}
    rests_on: FORDA
    earlier_verdict: partly
  - id: adult_level
    phrase: it reaches about 96% on Adult
    claim: FORDA and an SVM reach about 96% on Adult.
    published: 95.8%
    evidence: [tables/table2, tables/plausibility]
    rule: single_split
    params: {method: forda_svm, datasets: [adult], at: [svm, forda], rounding: 0.05}
    rests_on: FORDA
    earlier_verdict: not reproduced
  - id: flags_level
    phrase: it reaches about 89% on Flags
    claim: FORDA and an SVM reach about 89% on Flags.
    published: 89.2%
    evidence: [tables/table2, tables/plausibility]
    rule: single_split
    params: {method: forda_svm, datasets: [flags], at: [svm, forda], rounding: 0.05}
    rests_on: FORDA and the target of Flags
    earlier_verdict: not reproduced
  - id: falls_with_lsc
    phrase: more local seeds lower its accuracy
    claim: FORDA's accuracy falls as LSC grows.
    published: Figure 5, on Iris, Flags and Adult
    evidence: [figures/figure5]
    rule: lead
    params:
      {method: "forda_svm:lsc=1", rivals: ["forda_svm:lsc=5"], datasets: [iris, flags, adult]}
    rests_on: FORDA
    earlier_verdict: not reproduced
  - id: cart_faster
    phrase: a tree trains faster on its cuts
    claim: CART trains faster after FORDA than on the raw attributes.
    published: 0.65 to 0.82 of the time
    evidence: [tables/table3, figures/figure6]
    untestable: It is a run time, and no work is counted for it
    earlier_verdict: reproduced
  - id: cart_faster_others
    phrase: a tree trains faster on the rivals' cuts
    claim: CART trains faster after each of the other discretizers than on the raw attributes.
    published: 0.67 to 0.99 of the time
    evidence: [tables/table3, figures/figure6]
    untestable: It is a run time, and no work is counted for it
    earlier_verdict: partly
  - id: cart_fastest
    phrase: a tree trains fastest on its cuts
    claim: CART trains faster after FORDA than after the other discretizers.
    published: fastest or tied on 2 of 3 datasets
    evidence: [tables/table3, figures/figure6]
    untestable: It is a run time, and no work is counted for it
    earlier_verdict: not reproduced
  - id: c45_lead
    phrase: its cuts give a better C4.5 tree
    claim: C4.5 is more accurate after FORDA than after CAIM, K-means or DSM.
    published: 92.4% against 88.7% to 91.1%
    evidence: [tables/table4]
    rule: lead
    params: {method: forda_c45, rivals: [caim_c45, kmeans_c45, dsm_c45], datasets: *other}
    rests_on: FORDA and two of its rivals
    earlier_verdict: partly
  - id: network_lead
    phrase: its cuts give a better neural network
    claim: A neural network is more accurate after FORDA than after CAIM, K-means or DSM.
    published: 94.8% against 90.3% to 92.8%
    evidence: [tables/table4]
    rule: lead
    params:
      {method: forda_network, rivals: [caim_network, kmeans_network, dsm_network], datasets: *other}
    rests_on: FORDA and two of its rivals
    earlier_verdict: not reproduced
  - id: others_faster
    phrase: other models train faster on its cuts
    claim: C4.5 and a neural network train faster after FORDA than after CAIM, K-means or DSM.
    published: 3.0% to 7.4% and 3.2% to 8.4% less time
    evidence: [tables/table4]
    untestable: It is a run time, and no work is counted for it
    earlier_verdict: not reproduced
