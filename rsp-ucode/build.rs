//! Assembles the microcode.

use std::error::Error;
use std::mem::offset_of;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use diorama_formats::adpcm::{Frame, PREDICTORS, Predictor};
use diorama_formats::mesh::{self, TriangleBlock, VertexBlock};
use diorama_formats::microcode::{
    self, Card, Command, Job, Op, Particles, Rectangle, Shading, Swarm, Transform,
};
use diorama_formats::mixer::{self, Echo, Levels, Memory, Span, Work};
use diorama_formats::{scenery, sound, tmem};
use diorama_rsp_asm::Assembler;

/// An assembler that knows the layouts and limits of `diorama-formats`, by their Rust names.
fn assembler() -> Assembler {
    let mut assembler = Assembler::new();
    macro_rules! layout {
        ($type:ident: $($field:ident),*) => {
            assembler.define(concat!(stringify!($type), ".SIZE"), size_of::<$type>());
            $(assembler.define(
                concat!(stringify!($type), ".", stringify!($field)),
                offset_of!($type, $field),
            );)*
        };
    }
    macro_rules! constants {
        ($prefix:literal, $owner:ident: $($name:ident),*) => {
            $(assembler.define(concat!($prefix, stringify!($name)), $owner::$name as usize);)*
        };
    }
    layout!(VertexBlock: position, texture, colour, normal);
    layout!(TriangleBlock: corners);
    layout!(Command: op, vertex_blocks, size, address);
    layout!(Transform: whole, sun, fraction);
    layout!(Shading: ambient, fog_start, vertex_alpha, windings);
    layout!(Card: corner, across, down, texture, colour);
    layout!(Rectangle: size, from, colour);
    layout!(Swarm: spread, drag, travel, fade_in, scatter, fade_out, fall, stagger, ring);
    layout!(Swarm: ring_step, spin, radius, size, variety, plays, colour, shuffle);
    layout!(Particles: origin, seed, age, lives, scale, lens, count, frame, frames, tint);
    layout!(Job: list, ring, spill, code, mixer, pause, emitted, ended);
    layout!(Memory: predictors, work);
    layout!(Work: output, span_count, echo_count, spans, echoes);
    layout!(Span: source, is_pcm, position, step, levels, delay);
    layout!(Levels: reverb, pans);
    assembler.define("PAN_MIDDLE", Levels::CURVE[0] as usize);
    assembler.define("PAN_FALL", Levels::CURVE[1].unsigned_abs() as usize);
    layout!(Echo: line, onward, heard, start, length, cursor);
    layout!(Frame: scale, predictor, residuals);
    layout!(Predictor: history, response);
    assembler.define("PREDICTOR_COUNT", PREDICTORS.len());
    constants!("", mixer: PASS, PASSES, PASS_FRAMES);
    constants!("", sound: FRAME);
    constants!("Op.", Op: End, Rdp, Transform, Shading, Cluster, Skip, Load, Card, Rectangle);
    constants!("Op.", Op: Particles, Material);
    constants!("TriangleBlock.", TriangleBlock: INDEX_SCALE);
    constants!("", diorama_formats: SCREEN_WIDTH, SCREEN_HEIGHT);
    constants!("", mesh: LANES, MAX_VERTICES, MAX_TRIANGLES);
    constants!("", microcode: FOG_STEPS, FULL_LIGHT, MAX_RDP_BYTES, RING_HALF_BYTES, SPILL_BYTES);
    constants!("", microcode: RUN_BYTES, UNIT_SCALE);
    constants!("", tmem: PACKAGE_ADDRESS, PACKAGE_HEAD);
    constants!("", scenery: TEXTURE_ADDRESS, PALETTE_ADDRESS);
    assembler
}

fn build() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=asm");
    let program = assembler().assemble("asm/main.s")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let address = |label: &str| program.symbols[label] as usize;

    let sections = program.sections.iter();
    let code: Vec<u8> = sections.flat_map(|section| section.bytes.clone()).collect();
    fs::write(out.join("code"), code)?;
    fs::write(out.join("data"), &program.dmem[address("DATA")..])?;
    fs::write(out.join("listing"), &program.listing)?;
    let labels = ["DATA", "JOB", "queue_end", "mix_alone"].map(address);
    Ok(fs::write(out.join("labels"), format!("{labels:?}"))?)
}

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
