title: Approve or decline?
description: A study of consumer loans in which each loan has its own gain and its own loss.

costs:
  assume: {interest: 0.12, margin: 0.5, loss_on_default: 0.6}
  miss: loss_on_default * Amount
  false_alarm: margin * interest * Amount * Time / 12
  vary:
    loss_on_default: [0.4, 0.6, 0.8]
    margin: [0.25, 0.5, 0.75]
seed: 0

words:
  act: decline
  acts: declines
  acting: declining
  acted: declined
  actions: refusals
  nobody: approving all
  cost_unit: currency units

data:
  path: credit_data.csv
  sha256: 5f40f857cd16d0cd77d849422d504bf4f36f185f375ebd3b09e76a1906abbb8c
  public: true
  target: Status
  bad: bad
  good: good
  id: Loan
  source:
    name: credit_data
    credit: L. A. Belanche Muñoz and Gaston Sanchez, by way of the R package modeldata
    url: https://modeldata.tidymodels.org
    licence: MIT

columns:
  Loan: {role: id, label: loan number}
  Seniority: {role: amount, label: years in the job}
  Home: {role: category, label: housing}
  Time: {role: amount, label: term in months}
  Age: {role: audit, label: age, group: aged, bands: [30, 45]}
  Marital: {role: audit, label: marital status}
  Records: {role: category, label: adverse record}
  Job: {role: category, label: type of job}
  Expenses: {role: amount, label: expenses}
  Income: {role: amount, label: income}
  Assets: {role: amount, label: assets}
  Debt: {role: amount, label: debt}
  Amount: {role: amount, label: amount lent}
  Price: {role: amount, label: price of the goods}

features:
  financed: {label: share of price financed, value: Amount / Price, style: percent}
  instalment: {label: monthly instalment, value: Amount / Time}
  income_left: {label: income after outgoings, value: Income - Expenses - instalment}

experiments:
  - {id: E01, change: One score for everybody, model: constant}
  - {id: E02, change: Logistic regression}
  - {id: E03, change: Add three ratios, like: E02, add: [financed, instalment, income_left]}
  - {id: E04, change: Splines, like: E03, model: spline, penalty: 2}
  - {id: E05, change: Gradient boosting, like: E03, model: boosting}
  - {id: E06, change: Curves with directions, like: E04, directions: learnt}
  - {id: E07, change: Points scorecard, like: E06, model: scorecard}

reasons:
  - label: adverse record
    columns: Records
    say: [{when: Records == "yes", text: You have an adverse credit record.}]
  - label: time in the job
    columns: Seniority
    say:
      - {when: Seniority == 0, text: You have been in your job for under a year.}
      - {when: Seniority == 1, text: You have been in your job for a year.}
      - {text: "You have been in your job for {Seniority} years."}
  - label: size of the loan
    columns: [Amount, Price, Time, financed, instalment]
    say: [{text: "The loan would pay for {financed} of the price, over {Time} months."}]
