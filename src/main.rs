fn main() -> std::process::ExitCode {
    wasp_replay::main()
}
