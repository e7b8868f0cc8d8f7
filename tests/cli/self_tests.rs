//! Runs the tests that are compiled as part of the library.

macro_rules! tests {
    ($($(#[$attribute:meta])* $name:ident,)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $name() {
            wasp_replay::self_tests::$name();
        }
    )*};
}

tests! {
    oracles_hold,
    the_canary_is_found_and_shrunk,
    a_panic_in_a_model_is_a_finding,
    invariants_catch_what_equality_would_miss,
    the_small_spaces_end_within_their_budget,
    #[ignore = "needs the mission"]
    freeze_outcomes_of_the_real_scripts,
    each_answer_in_a_review_does_what_it_says,
    every_row_is_of_a_command_of_the_game,
    no_command_has_two_rows,
    the_manual_lists_the_commands_by_fidelity,
}
