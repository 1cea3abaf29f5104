# The metrics that the peers' models define too. All else is inferred.
version: 1
metrics:
  profit: {expression: sum(orders.revenue) - sum(orders.cost)}
  margin: {expression: profit / sum(orders.revenue), unit: percent}
  average_order_value: {expression: sum(orders.revenue) / count(orders)}
  return_rate: {expression: "count(orders) FILTER (WHERE orders.status = 'Returned') / count(orders)", unit: percent}
