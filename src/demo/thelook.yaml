# The model of bigquery-public-data.thelook_ecommerce, Google's public theLook eCommerce data set.
version: 1
include: [retail.yaml, logistics.yaml]
