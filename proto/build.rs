//! Compiles the protos in pure Rust, so that nobody needs `protoc`.

use std::{
    env,
    error::Error,
    fmt::{self, Write},
    fs,
    path::Path,
};

use heck::ToSnakeCase;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=arena");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).include_imports(true).open_files([
        "arena/v1/referee.proto",
        "arena/v1/engine.proto",
        "arena/v1/results.proto",
    ])?;

    let out_dir = env::var("OUT_DIR")?;
    fs::write(Path::new(&out_dir).join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    fs::write(Path::new(&out_dir).join("field.rs"), field_numbers(&compiler)?)?;

    #[cfg(feature = "grpc")]
    tonic_prost_build::configure().compile_fds(compiler.file_descriptor_set())?;
    #[cfg(not(feature = "grpc"))]
    prost_build::compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}

/// Returns the source of a module for each message, with a constant for each of its fields.
fn field_numbers(compiler: &protox::Compiler) -> Result<String, fmt::Error> {
    let mut source = String::new();
    for message in compiler.descriptor_pool().all_messages() {
        writeln!(source, "pub mod {} {{", message.name().to_snake_case())?;
        for field in message.fields() {
            writeln!(source, "    pub const {}: u32 = {};", field.name().to_uppercase(), field.number())?;
        }
        writeln!(source, "}}")?;
    }
    Ok(source)
}
