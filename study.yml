# The assumptions of the case study. Edit one, and render again.

costs: {miss: 5, false_alarm: 1}  # the average cost of each error, in cost units
unit_cost: 300                    # NT$ for one cost unit
capacity: null                    # the largest share of accounts that can be called, such as 0.25
seed: 0                           # for the split, the folds, the models and the bootstrap
