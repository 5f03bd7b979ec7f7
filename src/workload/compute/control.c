/* Tests integers and registers after a memory test fails: bad ones can look like bad memory. */
#include "workload/compute/compute.h"
#include "workload/compute/state.h"
#include "workload/engine/runner.h"

static void control_run(struct pass *pass)
{
	test_calculation(pass, &int_mix, NULL, launch_seconds(pass->session));
	test_calculation(pass, &held_registers, NULL, launch_seconds(pass->session));
}

static const struct test control = {.name = "int",
				    .group = "compute",
				    .run = control_run,
				    .needs_no_memory = true,
				    .close = compute_close};

static bool prepare(struct session *session)
{
	const bool is_ready = loader_load(&session->loader, int_mix.kernel.module) &&
			      compute_open_buffers(session);

	session_ignore_no_memory(session);
	return is_ready;
}

static bool prepare_with_less(struct session *session)
{
	const uint64_t all = session->arena.bytes;

	if (!session_release_some(session))
		return false;

	const bool is_ready = prepare(session);

	return session->error.code == CODE_NONE && arena_retake(&session->arena, all) && is_ready;
}

void rule_out_arithmetic(struct session *session, uint64_t number, bool may_move)
{
	if (session->has_checked_integers || session->error.code != CODE_NONE)
		return;

	const enum phase before = session_enter(session, PHASE_PREPARING);
	const bool is_ready = prepare(session) || (may_move && prepare_with_less(session));
	const bool was_to_stop = session->stop_for_fault;
	struct pass_params params = default_params(session, &control, number);

	(void)session_enter(session, before);
	session->has_checked_integers = is_ready || may_move;
	if (!is_ready)
		return;
	*LIST_ADD(session->opened) = &control;
	params.is_silent = true;
	session->stop_for_fault = false;
	(void)runner_run(session, &params);
	session->stop_for_fault |= was_to_stop;
}
