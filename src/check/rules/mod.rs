//! One rule to a file. `tests/check/CODE.sqf` holds what each must flag, and what it must not.

mod bad_code_in_string;
mod cannot_suspend;
mod change_not_sent;
mod condition_not_boolean;
mod disputed_command;
mod eager_nil_test;
mod exit_leaves_branch;
mod first_item_missed;
mod group_default;
mod index_past_end;
mod late_nil_test;
mod missing_argument;
mod missing_file;
mod missing_format_value;
mod missing_text;
mod misspelt_setting;
mod not_broadcast;
mod overwritten_by_callee;
mod overwritten_in_loop;
mod partly_assigned_local;
mod slash_in_path;
mod undefined_global;
mod undefined_local;
mod unhandled_message;
mod unset_variable;
mod unused_comparison;
mod wrong_argument;
mod wrong_array_operand;
mod wrong_handler_index;
mod wrong_type;

use super::Rule;

/// In the order of their codes.
pub const RULES: &[Rule] = &[
    bad_code_in_string::RULE,
    cannot_suspend::RULE,
    condition_not_boolean::RULE,
    disputed_command::RULE,
    eager_nil_test::RULE,
    exit_leaves_branch::RULE,
    first_item_missed::RULE,
    group_default::RULE,
    index_past_end::RULE,
    late_nil_test::RULE,
    missing_argument::RULE,
    missing_file::RULE,
    missing_format_value::RULE,
    missing_text::RULE,
    misspelt_setting::RULE,
    not_broadcast::RULE,
    change_not_sent::RULE,
    overwritten_by_callee::RULE,
    overwritten_in_loop::RULE,
    partly_assigned_local::RULE,
    slash_in_path::RULE,
    undefined_global::RULE,
    undefined_local::RULE,
    unhandled_message::RULE,
    unset_variable::RULE,
    unused_comparison::RULE,
    wrong_argument::RULE,
    wrong_array_operand::RULE,
    wrong_handler_index::RULE,
    wrong_type::RULE,
];
