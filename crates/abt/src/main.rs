fn main() -> std::process::ExitCode {
    abt::main()
}
