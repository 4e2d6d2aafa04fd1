//! What a maker reads after a mistake. `TRYBUILD=overwrite` refreshes the expected messages.

#[test]
fn mistakes_are_reported_at_their_token() {
    trybuild::TestCases::new().compile_fail("tests/errors/*.rs");
}
