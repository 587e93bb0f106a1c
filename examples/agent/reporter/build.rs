fn main() -> Result<(), Box<dyn std::error::Error>> {
    let include = "../../reports/proto";
    println!("cargo::rerun-if-changed={include}");
    prost_build::compile_fds(protox::compile(["reports.proto"], [include])?)?;
    Ok(())
}
