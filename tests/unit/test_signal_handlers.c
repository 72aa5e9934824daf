// The host program's signal handlers survive the library's calls.
#include "runtime/signal_handlers.h"
#include "support/device.h"
#include "support/files.h"

static void handle_signal(int) {
}
static void handle_signal_differently(int) {
}

// The signals that LLVM takes. cmocka handles some of them itself.
static const int signal_numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                     SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
                                     SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
static struct sigaction expected_actions[WEFT_ARRAY_LENGTH(signal_numbers)];
static stack_t expected_stack;

static void assert_handlers_unchanged(void) {
    for (int i = 0; i < WEFT_ARRAY_LENGTH(signal_numbers); i++) {
        struct sigaction action;
        assert_int_equal(sigaction(signal_numbers[i], nullptr, &action), 0);
        if (action.sa_handler != expected_actions[i].sa_handler)
            fail_msg("the handler of signal %d changed", signal_numbers[i]);
    }
    stack_t stack;
    assert_int_equal(sigaltstack(nullptr, &stack), 0);
    assert_ptr_equal(stack.ss_sp, expected_stack.ss_sp);
}

// A driver installs its handlers once in a process, so this test must be the first to start it.
static void handlers_are_intact_after_each_call(void **) {
    signal(SIGUSR1, handle_signal);
    signal(SIGQUIT, handle_signal);
    signal(SIGHUP, SIG_IGN);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(signal_numbers); i++)
        assert_int_equal(sigaction(signal_numbers[i], nullptr, &expected_actions[i]), 0);
    assert_int_equal(sigaltstack(nullptr, &expected_stack), 0);

    weft_error error;
    weft_device_list *list = nullptr;
    assert_ok(weft_device_list_create(&list, &error), error);
    assert_handlers_unchanged();
    weft_device_list_destroy(list);
    weft_context *context = create_test_context("cache");
    assert_handlers_unchanged();
    assert_ok(run_multiply_program(context->devices[0], 3, &error), error);
    assert_handlers_unchanged();
    weft_context_destroy(context);
    assert_handlers_unchanged();
}

static void a_handler_that_the_host_installs_during_a_call_stays(void **) {
    weft_signal_handlers saved;
    weft_signal_handlers_save(&saved);
    signal(SIGUSR2, handle_signal_differently);
    weft_signal_handlers_restore(&saved);
    assert_true(signal(SIGUSR2, SIG_DFL) == handle_signal_differently);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(handlers_are_intact_after_each_call),
        cmocka_unit_test(a_handler_that_the_host_installs_during_a_call_stays),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
