fn main() -> Result<(), Box<dyn std::error::Error>> {
    let include = "../../../proto";
    println!("cargo::rerun-if-changed={include}");
    prost_build::compile_fds(protox::compile(["fleet/v1/agent.proto"], [include])?)?;
    Ok(())
}
