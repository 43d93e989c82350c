//! The messages and service of `arena.v1`. The `.proto` files beside this crate are the reference.

mod from_engine;
mod mix;
mod rules;

pub use from_engine::{has_shown_discards, open_cards, spelled};
pub use mix::normalise_mix;
use prost_reflect::{
    DescriptorPool, DeserializeOptions, DynamicMessage, MessageDescriptor, SerializeOptions,
};

/// The generated code.
#[expect(
    clippy::large_enum_variant,
    reason = "a box around `MatchStart` would break the programs that use it"
)]
pub mod v1 {
    // The protos' comments are plain text with aligned lists, not Markdown.
    #![allow(clippy::doc_overindented_list_items, clippy::doc_lazy_continuation)]
    include!(concat!(env!("OUT_DIR"), "/arena.v1.rs"));
}

/// The number of each field, such as `field::turn::HOLE`, for code that writes or reads messages by hand.
pub mod field {
    include!(concat!(env!("OUT_DIR"), "/field.rs"));
}

/// The value that `Hello.protocol_version` must have.
pub const PROTOCOL_VERSION: u32 = 1;

/// The entry of `Hello.games` for a bot that understands every kind of turn, and plays any game.
pub const EVERY_GAME: &str = "described";

/// The referee sends no larger message. It is also the default limit of every gRPC library.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The encoded `FileDescriptorSet`, comments included, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

impl v1::Spot {
    /// Returns the text of a spot's file.
    pub fn to_json(&self) -> String {
        let mut spot = DynamicMessage::new(spot_descriptor());
        spot.transcode_from(self).expect("the descriptor is this message's");
        let style = SerializeOptions::new().use_proto_field_name(true);
        let mut text = serde_json::Serializer::pretty(Vec::new());
        spot.serialize_with_options(&mut text, &style).expect("writing to memory cannot fail");
        String::from_utf8(text.into_inner()).expect("JSON is text") + "\n"
    }

    /// Reads a spot's file. Fields of later versions are ignored.
    pub fn from_json(text: &str) -> Result<Self, serde_json::Error> {
        let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        let lenient = DeserializeOptions::new().deny_unknown_fields(false);
        let spot = DynamicMessage::deserialize_with_options(spot_descriptor(), &mut json, &lenient)?;
        json.end()?;
        Ok(spot.transcode_to().expect("the descriptor is this message's"))
    }
}

fn spot_descriptor() -> MessageDescriptor {
    let pool = DescriptorPool::decode(DESCRIPTORS).expect("the build script wrote valid descriptors");
    pool.get_message_by_name("arena.v1.Spot").expect("referee.proto defines Spot")
}
