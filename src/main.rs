fn main() -> std::process::ExitCode {
    textaide::app::cli::main()
}
