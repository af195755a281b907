fn main() -> std::process::ExitCode {
    evotutor::cli::run()
}
