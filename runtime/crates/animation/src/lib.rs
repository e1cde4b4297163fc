//! Feelwright's skeletal animation: clips, blend trees and state machines
