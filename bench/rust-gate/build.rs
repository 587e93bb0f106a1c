fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=agent.proto");
    prost_build::compile_fds(protox::compile(["agent.proto"], ["."])?)?;
    Ok(())
}
