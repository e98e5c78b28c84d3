fn main() -> std::process::ExitCode {
    textaide::cli::main()
}
