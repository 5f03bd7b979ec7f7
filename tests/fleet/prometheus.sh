#!/bin/sh
# The service's command, feeding a real node_exporter that a real Prometheus scrapes.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/common.sh"
exporter=$(command -v node_exporter || echo prometheus-node-exporter)
need "$exporter" prometheus promtool
isolate

promtool check rules --lint-fatal "$examples/prometheus/alerts.yml"
cp "$examples/prometheus/alerts.yml" "$TOP_SRCDIR/tests/fleet/alerts_test.yml" .
promtool test rules alerts_test.yml

mkdir textfiles
cat >prometheus.yml <<'EOF'
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [alerts.yml]
scrape_configs: [{job_name: node, static_configs: [{targets: ['127.0.0.1:9100']}]}]
EOF
"$exporter" --web.listen-address=127.0.0.1:9100 --collector.disable-defaults \
	--collector.textfile --collector.textfile.directory=textfiles >exporter.log 2>&1 &
prometheus --web.listen-address=127.0.0.1:9090 --config.file=prometheus.yml \
	--storage.tsdb.path=data >prometheus.log 2>&1 &

command=$(sed -n '/^ExecStart=/,/[^\\]$/ { s/^ExecStart=//; s/\\$//; p; }' \
	"$examples/prometheus/gpumemstress.service" | sed 's|/var/lib/[^ ]*/|textfiles/|')

query() {
	promtool query instant http://127.0.0.1:9090 "$1"
}

firing() {
	query 'ALERTS{alertstate="firing"}' | sed 's/.*alertname="\([A-Za-z]*\)".*/\1/' | sort -u | xargs
}

# alerts_for CODE ALERTS [SETTING]...: runs the service, and awaits exactly those alerts.
alerts_for() {
	code=$1 alerts=$2
	shift 2
	simulate localhost "$@"
	# shellcheck disable=SC2086 # it is a whole command line
	expect "the service finds $code" "? $code: *" "$(outcome $command --expect-gpus 2)"
	promtool check metrics <textfiles/gpumemstress.prom
	await "$code is scraped" '*=> 1 *' query "gpumemstress_run_verdict{code=\"$code\"}"
	# No alert is only news once the rules have seen this run.
	sleep 3
	await "$code raises ${alerts:-nothing}" "$alerts" firing
}

alerts_for pass ''
expect 'the exporter needs no root' '-rw-r--r--' "$(stat -c %A textfiles/gpumemstress.prom)"
expect 'the time of the run is known' '*=> 1 *' \
	"$(query 'abs(time() - gpumemstress_last_run_timestamp_seconds{command="check"}) < bool 600')"
alerts_for driver-error GpuCheckBroken "$broken_driver"
alerts_for busy '' jobs=1
expect 'a busy GPU is watched' '*GpuAlwaysBusy*' "$(query 'ALERTS{alertstate="pending"}')"
alerts_for missing GpuMissing gpus=1
alerts_for ecc-corrected GpuWarning ecc-rate=100
alerts_for wrong-data GpuFailed "1/$stuck_bit"
alerts_for pass GpuFailed
