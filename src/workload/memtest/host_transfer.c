/* Both ways over the host link, with the CPU writing and checking its own end. */
#include "telemetry/numa.h"
#include "workload/memtest/memtest.h"

static void host_transfer_run(struct pass *pass)
{
	struct region region = pass_part(pass, 0, smaller(pass->params.bytes, 64 * MIB));
	struct host_buffer host;

	pass->working_set_bytes = region.bytes;
	/* A buffer on the far socket would make the link seem slow. */
	(void)numa_move_near(PCI_DEVICES, pass->session->record->pci);
	if (session_pin(pass->session, &host, region.bytes)) {
		for (int trip = 0; trip < 2; trip++) {
			pass_upload(pass, &region, &host, pass_random_pattern(pass));
			/* So small a region would spoil the rates of the kernels' own rows. */
			pass->measuring = false;
			pass_rewrite(pass, &region, pattern_inverse(region.holds));
			pass_verify(pass, &region);
			pass->measuring = true;
			pass_download(pass, &region, &host);
		}
	}
	session_unpin(pass->session, &host);
}

const struct test memtest_host_transfer = {
	.name = "host-transfer",
	.group = "host",
	.summary = "a bad PCIe link, or bad RAM under the host's buffers",
	.run = host_transfer_run,
	.sweeps = 2,
};
