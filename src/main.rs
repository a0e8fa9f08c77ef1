fn main() -> std::process::ExitCode {
    rensaku::cli::main()
}
