//! The messages and service of `arena.v1`. The `.proto` files beside this crate are the reference.

/// The generated code.
pub mod v1 {
    // The protos' comments are plain text with aligned lists, not Markdown.
    #![allow(clippy::doc_overindented_list_items, clippy::doc_lazy_continuation)]
    tonic::include_proto!("arena.v1");
}

/// What `Hello.protocol_version` must be.
pub const PROTOCOL_VERSION: u32 = 1;

/// The referee sends no larger message. It is also the default limit of every gRPC library.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The encoded `FileDescriptorSet`, comments included, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
