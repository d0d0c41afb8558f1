//! How much of a page is drawn. Its layout, observers and animation frames are the same in each case.
//!
//! A headless page is drawn only in one corner until its pixels are needed. On a small screen it is drawn smaller.

use serde_json::{Value, json};

use super::input::{self, Command};
use super::state::State;
use crate::socket::Socket;

/// In pixels.
const CORNER: u32 = 8;

fn scale(state: &State) -> Option<f64> {
    state.room.map(|room| state.screen.scale_in(room)).filter(|scale| *scale < 1.0)
}

/// For the state's screen. `was_phone` tells whether a phone's settings have to be taken back.
pub fn screen_commands(state: &State, was_phone: bool) -> Vec<Command> {
    let mut commands = input::screen_commands(state.screen, was_phone);
    if let Some(scale) = scale(state) {
        commands[0].1["scale"] = scale.into();
    }
    if state.is_undrawn {
        commands[0].1["viewport"] = json!({ "x": 0, "y": 0, "width": CORNER, "height": CORNER, "scale": 1 });
    }
    commands
}

/// From now on. The browser takes the commands of a session in their order, so no reply is needed.
pub fn draw_whole(socket: &Socket, state: &mut State) {
    if !std::mem::take(&mut state.is_undrawn) {
        return;
    }
    for tab in state.tabs.iter().filter_map(|tab| state.frames.get(tab)) {
        for (method, params) in screen_commands(state, false) {
            socket.post(&tab.session, method, params);
        }
    }
}

/// The browser takes the places of input as they are on the real screen.
pub fn on_screen(state: &State, mut commands: Vec<Command>) -> Vec<Command> {
    let Some(scale) = scale(state) else { return commands };
    let shrink = |point: &mut Value| {
        for axis in ["x", "y"] {
            if let Some(pixels) = point[axis].as_f64() {
                point[axis] = (pixels * scale).into();
            }
        }
    };
    for (_, event) in &mut commands {
        shrink(event);
        event.get_mut("touchPoints").and_then(Value::as_array_mut).into_iter().flatten().for_each(shrink);
    }
    commands
}
