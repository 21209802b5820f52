"""The files that Python code finds by name. The rules name all others."""

LOCK = "results/.lock"
DOWNLOAD = "results/downloads/{dataset}.json"
CACHE = "results/cache/{rule}/{dataset}"
RETRY = "results/{study}/retries/{rule}/{dataset}.json"

REPORT_TABLE = [f"results/{{study}}/tables/{{name}}.{suffix}" for suffix in ("csv", "md", "tex")]
REPORT_FIGURE = [f"results/{{study}}/figures/{{name}}.{suffix}" for suffix in ("png", "pdf")]
CAPTION = "results/{study}/captions/{name}.rst"

READINGS = "results/{study}/readings.csv"
CLAIMS = "results/claims.csv"
REPORT = "results/report.html"


def results_of(study: str) -> dict[str, str]:
    """The files that `Results` reads."""
    files = {"scores": "scores.csv", "summary": "study.json", "tests": "tests.csv"}
    files |= {"reading_scores": "reading_scores.csv", "verdicts": "verdicts.json"}
    return {role: f"results/{study}/{name}" for role, name in files.items()}
