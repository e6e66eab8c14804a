# The facts, settings and labels of the Taiwan study. Every key: docs/study-yml.md

title: Who should get the call?
description: A credit-default case study of Taiwanese card holders, when nobody knows what a miss costs.
author:      # your name, for the site and the PDF
repository:  # such as https://github.com/you/credit-study, for source links and link previews

# ---- Settings: make these yours ----

costs: {miss: 5, false_alarm: 1}
exposure: max(BILL_AMT1, 0)  # the other pricings: a miss costs in proportion to this
priced_by: hedged # or count, or exposure: which list the recommendation and `score` follow
capacity: null    # the largest share of clients that can be called, such as 0.25
champion: auto    # or the id of an experiment or of a fairness option
threshold: auto   # or search, or a number
seed: 0
rule: PAY_1 >= 1
compare: {column: AGE, groups: [21-25, 31-40]}
other_exposures:
  drawdown:
    label: the balance and a fifth of the unused limit
    value: max(BILL_AMT1, 0) + 0.2 * max(LIMIT_BAL - max(BILL_AMT1, 0), 0)
  limit: {label: the whole limit, value: LIMIT_BAL}

words:
  unit: client
  units: clients
  act: call
  acts: calls
  acting: calling
  acted: called
  actions: calls
  bad: defaulters
  good: good payers
  rate: default rate
  exposure: balance
  currency: NT$

# ---- The data ----

data:
  path: ../../../data/credit_default_taiwan.csv.gz
  sha256: 6810ca3897c42f107c0c8225efd0f3db1b3f67fef5baecc3d3a1046ea2be501c
  public: true
  target: default
  bad: 1
  good: 0
  id: ID
  rename: {PAY_0: PAY_1}
  source:
    name: Default of Credit Card Clients
    credit: I-Cheng Yeh, UCI Machine Learning Repository
    url: https://doi.org/10.24432/C55S3H
    licence: CC BY 4.0

columns:
  ID: {role: id, label: client number}
  LIMIT_BAL: {role: amount, label: credit limit, bands: [50000, 140000, 240000]}
  SEX: {role: audit, label: sex, codes: {1: male, 2: female}}
  EDUCATION:
    role: category
    label: education
    codes: {1: graduate school, 2: university, 3: high school, 4: other}
    recode: {0: 4, 5: 4, 6: 4}
  MARRIAGE: {role: audit, label: marital status, codes: {1: married, 2: single, 3: other}}
  AGE: {role: audit, label: age, group: aged, bands: [25, 30, 40, 50]}
  PAY_1:
    role: category
    label: September status
    codes: &status
      -1: on time
      1: 1 month late
      2: 2 months late
      3: 3 months late
      4: 4 months late
      5: 5 months late
      6: 6 months late
      7: 7 months late
      8: 8 months late
      9: 9 or more months late
  PAY_2: {role: category, label: August status, codes: *status}
  PAY_3: {role: category, label: July status, codes: *status}
  PAY_4: {role: category, label: June status, codes: *status}
  PAY_5: {role: category, label: May status, codes: *status}
  PAY_6: {role: category, label: April status, codes: *status}
  BILL_AMT1: {role: amount, label: September bill}
  BILL_AMT2: {role: amount, label: August bill}
  BILL_AMT3: {role: amount, label: July bill}
  BILL_AMT4: {role: amount, label: June bill}
  BILL_AMT5: {role: amount, label: May bill}
  BILL_AMT6: {role: amount, label: April bill}
  PAY_AMT1: {role: amount, label: September payment}
  PAY_AMT2: {role: amount, label: August payment}
  PAY_AMT3: {role: amount, label: July payment}
  PAY_AMT4: {role: amount, label: June payment}
  PAY_AMT5: {role: amount, label: May payment}
  PAY_AMT6: {role: amount, label: April payment}

sets:
  statuses: [PAY_1, PAY_2, PAY_3, PAY_4, PAY_5, PAY_6]
  bills: [BILL_AMT1, BILL_AMT2, BILL_AMT3, BILL_AMT4, BILL_AMT5, BILL_AMT6]
  payments: [PAY_AMT1, PAY_AMT2, PAY_AMT3, PAY_AMT4, PAY_AMT5, PAY_AMT6]
  earlier_statuses: [PAY_2, PAY_3, PAY_4, PAY_5, PAY_6]
  # A month's bill is paid in the next month, so these two line up.
  bills_due: [BILL_AMT2, BILL_AMT3, BILL_AMT4, BILL_AMT5, BILL_AMT6]
  payments_made: [PAY_AMT1, PAY_AMT2, PAY_AMT3, PAY_AMT4, PAY_AMT5]
  history: [months_late, worst_delay, last_late, utilisation, headroom, mean_bill, spending,
            months_unbilled, mean_payment, months_unpaid, bills_skipped, share_paid]
  # Which way common sense says that risk runs, as each of these grows.
  warning_signs: [months_late, worst_delay, utilisation, mean_bill, months_unbilled, months_unpaid,
                  bills_skipped]
  good_signs: [LIMIT_BAL, headroom, last_late, PAY_AMT1, PAY_AMT2, mean_payment, least_payment,
               spending, mean_spending]

features:
  months_late: {label: months late before September, value: count(earlier_statuses >= 1)}
  worst_delay: {label: worst earlier delay, value: "max(earlier_statuses, 0)"}
  last_late: {label: months since last late, value: first(earlier_statuses >= 1)}  # 6 if never
  utilisation: {label: share of limit used, value: BILL_AMT1 / LIMIT_BAL, style: percent}
  headroom: {label: unused limit, value: LIMIT_BAL - BILL_AMT1}
  mean_bill: {label: average bill, value: mean(bills)}
  spending: {label: September spending, value: BILL_AMT1 - BILL_AMT2 + PAY_AMT1}
  months_unbilled: {label: months with no bill, value: count(bills <= 0)}
  mean_payment: {label: average payment, value: mean(payments)}
  months_unpaid: {label: months with no payment, value: count(payments == 0)}
  bills_skipped: {label: bills left unpaid, value: count(bills_due > 0 and payments_made == 0)}
  share_paid:
    label: share of bills paid
    value: ratio(sum(payments_made), sum(bills_due), 1)
    style: percent
  august_paid:
    label: share of August bill paid
    value: ratio(PAY_AMT1, BILL_AMT2, 0)
    style: percent
  least_payment: {label: smallest payment, value: min(payments)}
  mean_spending: {label: average spending, value: (BILL_AMT1 - BILL_AMT6 + sum(payments_made)) / 5}
  status_now:  # few clients are far behind, and left apart they can seem safer by chance
    label: latest status
    value: min(PAY_1, 2)
    role: category
    codes: {-1: on time, 1: 1 month late, 2: 2 or more months late}

segments:
  never_late: {label: never late in six months, when: count(statuses >= 1) == 0}
  late_now: {label: late in September, when: PAY_1 >= 1}
  low_limit: {label: in the lowest limit band, when: LIMIT_BAL <= 50000}
  owes_nothing: {label: owing nothing in September, when: BILL_AMT1 <= 0}

# ---- Reasons: a sentence is used only where its condition holds ----

reasons:
  - label: September status
    columns: [PAY_1, status_now]
    say:
      - when: PAY_1 >= 2 and BILL_AMT1 > 0  # whatever the code says, who owes nothing is not behind
        text: "Your account was {PAY_1} months behind in September."
      - when: PAY_1 == 1 and BILL_AMT1 > 0
        text: Your account was recorded as a month behind in September.
  - label: earlier lateness
    columns: [earlier_statuses, months_late, worst_delay, last_late]
    say:
      - when: months_late >= 1 and BILL_AMT1 > 0
        text: "Your account was behind in {months_late} of the 5 months from April to August."
      - when: months_late >= 1
        text: "You owe nothing now, but paid late in {months_late} of the 5 months from April to August."
  - label: limit and its use
    columns: [LIMIT_BAL, utilisation, headroom]
    say:
      - when: utilisation >= 0.5
        text: "Your September bill took up {utilisation} of your NT${LIMIT_BAL} limit."
      - text: "Your credit limit is NT${LIMIT_BAL}."
  - label: payments
    columns: [payments, mean_payment, least_payment, months_unpaid, bills_skipped, share_paid,
              august_paid]
    say:
      - when: bills_skipped >= 1
        text: "No payment was made towards {bills_skipped} of your bills from April to August."
      - when: max(bills_due) > 0
        text: "Your payments averaged NT${mean_payment} a month from April to September."
  - label: size of the bills
    columns: [bills, mean_bill]
    say:
      - when: mean_bill >= 1
        text: "Your bills averaged NT${mean_bill} from April to September."
  - label: card use
    columns: [spending, mean_spending, months_unbilled]
    say:
      - when: months_unbilled >= 1
        text: "Your card has been idle at times, with no bill in {months_unbilled} of the last 6 months."
      - when: spending <= 0
        text: Your September statement shows no net new spending.
      - when: spending < 5000
        text: "Your card was little used in September, with NT${spending} of new charges."
      - text: "Your new charges came to NT${spending} in September."
  - label: education
    columns: EDUCATION  # no wording, so it is never given as a reason

# ---- Experiments: `like` starts from an earlier one, and is compared with it ----

reference: E06
experiments:
  - {id: E01, change: One score for everybody, model: constant}
  - {id: E02, change: Today’s rule, model: rule}
  - {id: E03, change: September status alone, inputs: PAY_1}
  - {id: E04, change: Status codes as amounts, as_amounts: statuses}
  - {id: E05, change: Amounts not logged, log: false}
  - {id: E06, change: Logistic regression}
  - {id: E07, change: Add two ratios, like: E06, add: [utilisation, august_paid]}
  - {id: E08, change: Tune the penalty, like: E06, penalty: [100, 10, 1, 0.1]}
  - {id: E09, change: "Add sex, marriage, age", like: E06, add: [SEX, MARRIAGE, AGE]}
  - {id: E10, change: Gradient boosting, like: E06, model: boosting}
  - {id: E11, change: Drop the limit, like: E06, drop: LIMIT_BAL}
  - {id: E12, change: "Splines, no education", like: E06, model: spline, drop: EDUCATION, penalty: 30}
  - id: E13
    change: History features
    like: E12
    add: history
    drop: [bills_due, PAY_AMT3, PAY_AMT4, PAY_AMT5, PAY_AMT6]  # the features sum these up
    penalty: 5
  - id: E14
    change: Monotone boosting
    like: E13
    model: boosting
    rising: [months_late, worst_delay, bills_skipped]
    falling: [LIMIT_BAL, payments, mean_payment, last_late, headroom]
  - {id: E15, change: Random forest, like: E13, model: forest}
  - {id: E16, change: Recalibrate the scores, like: E13, calibrate: true}
  - id: E17
    change: Common-sense directions
    like: E13
    inputs: [status_now, warning_signs, good_signs]
    rising: warning_signs
    falling: good_signs
  - {id: E18, change: Points scorecard, like: E17, model: scorecard}
