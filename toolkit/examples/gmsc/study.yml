title: Give Me Some Credit
description: Which applicants will fall seriously behind? A rare outcome, dirty codes and rival boosters.

objective: f2
champion: best  # the boosters may win too
repeats: 3
seed: 0

words:
  unit: applicant
  units: applicants
  bad: defaulters
  good: good payers
  rate: default rate

data:
  path: give_me_some_credit.csv.gz  # get_data.py fetches it
  sha256: e30933f25e242a244fdd2cf41d0784416f60cefff39842738a77bd3d2ee22b3f
  public: true
  target: SeriousDlqin2yrs
  bad: 1
  good: 0
  id: id
  rename:
    RevolvingUtilizationOfUnsecuredLines: Utilisation
    NumberOfTime30-59DaysPastDueNotWorse: Late30
    NumberOfTime60-89DaysPastDueNotWorse: Late60
    NumberOfTimes90DaysLate: Late90
    NumberOfOpenCreditLinesAndLoans: OpenLines
    NumberRealEstateLoansOrLines: PropertyLoans
    NumberOfDependents: Dependants
  source:
    name: Give Me Some Credit
    credit: Credit Fusion, for a Kaggle competition
    url: https://www.kaggle.com/c/GiveMeSomeCredit

columns:
  id: {role: id, label: application number}
  age: {role: audit, label: age, group: aged, bands: [30, 40, 50, 60, 70]}
  Utilisation: {role: amount, label: use of credit lines, style: percent}
  Late30: {role: amount, label: times 30–59 days late}
  Late60: {role: amount, label: times 60–89 days late}
  Late90: {role: amount, label: times 90+ days late}
  DebtRatio: {role: amount, label: debt ratio}
  MonthlyIncome: {role: amount, label: monthly income}
  OpenLines: {role: amount, label: open credit lines}
  PropertyLoans: {role: amount, label: property loans}
  Dependants: {role: amount, label: dependants}

features:
  monthly_debt:
    label: monthly debt
    value: DebtRatio * if_missing(max(MonthlyIncome, 1), 1)
  income_left: {label: income after debts, value: MonthlyIncome - monthly_debt}
  income_each: {label: income per person, value: "MonthlyIncome / (1 + if_missing(Dependants, 0))"}
  times_late: {label: times late in all, value: Late30 + Late60 + Late90}

experiments:
  - {id: E01, change: One score for everybody, model: constant}
  - {id: E02, change: Logistic regression}
  - id: E03
    change: Splines and features
    like: E02
    model: spline
    add: [monthly_debt, income_left, income_each, times_late]
  - {id: E04, change: LightGBM, like: E03, model: lightgbm}
  - {id: E05, change: XGBoost, like: E04, model: xgboost}
  - {id: E06, change: LightGBM with class weight, like: E04, class_weight: true}
  - {id: E07, change: Curves with directions, like: E03, directions: learnt}
  - {id: E08, change: Points scorecard, like: E07, model: scorecard}

reasons:
  - label: late payments
    columns: [times_late, Late30, Late60, Late90]
    say:
      - {when: Late90 >= 1, text: "The number of times you were 90 or more days late is {Late90}."}
      - {when: times_late >= 1, text: "The number of late payments on your record is {times_late}."}
      - {when: missing(times_late), text: Your record has a special code in place of a count of late payments.}
  - label: use of credit lines
    columns: Utilisation
    say: [{text: "Your balances take up {Utilisation} of your credit limits."}]
