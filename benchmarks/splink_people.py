"""Splink on the records of generate.py. Usage: splink_people.py ROWS ASSIGNMENTS PAIRS

The model follows Splink's tutorial for people: its ready-made comparisons with term frequencies, several
tight blocking rules, u from a sample of PAIRS pairs, m by EM, and connected components at 0.9.
"""

import sys

import duckdb
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

connection = duckdb.connect()
FIELDS = ["first_name", "surname", "born", "street", "city", "postcode", "email", "phone"]
cleaned = ", ".join(f"lower({name}) as {name}" for name in FIELDS)
connection.execute(f"create table people as select id, {cleaned} from read_csv(?, all_varchar = true)", [sys.argv[1]])
api = DuckDBAPI(connection)
settings = SettingsCreator(
    link_type="dedupe_only",
    unique_id_column_name="id",
    comparisons=[
        cl.NameComparison("first_name"),
        cl.NameComparison("surname"),
        cl.DateOfBirthComparison("born", input_is_string=True),
        cl.JaroWinklerAtThresholds("street", [0.9]),
        cl.DamerauLevenshteinAtThresholds("postcode", [1]),
        cl.EmailComparison("email"),
        cl.DamerauLevenshteinAtThresholds("phone", [1]),
    ],
    blocking_rules_to_generate_predictions=[
        block_on("phone"),
        block_on("email"),
        block_on("surname", "born"),
        block_on("first_name", "born"),
        block_on("postcode", "born"),
        block_on("street", "first_name"),
        block_on("first_name", "surname", "city"),
    ],
)
linker = Linker(api.register("people"), settings)
linker.training.estimate_probability_two_random_records_match([block_on("phone"), block_on("surname", "born")], 0.8)
linker.training.estimate_u_using_random_sampling(max_pairs=float(sys.argv[3]), seed=1)
for rule in (block_on("phone"), block_on("surname", "born")):
    linker.training.estimate_parameters_using_expectation_maximisation(rule)
pairs = linker.inference.predict(threshold_match_probability=0.9)
clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.9)
query = f"select id, dense_rank() over (order by cluster_id) as cluster from {clusters.physical_name}"
connection.sql(query).write_csv(sys.argv[2])
