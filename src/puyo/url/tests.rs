use super::*;
use crate::puyo::{Colour, Moves, plain};
use proptest::prelude::*;

#[test]
fn the_forms_with_one_digit_a_cell_read_too() {
    let board = |link: &str| SharedGame::from_url(link).unwrap().board.to_string();
    assert_eq!(board("ips.karou.jp/simu/pe.html?~1.23.456006"), "R...../GB..../YP#..#");
    assert_eq!(board(" <https://WWW.PUYOP.COM/s/=1000123> "), ".....R/...RGB");
}

#[test]
fn links_that_hold_only_a_board_are_read() {
    for link in [
        "https://puyonexus.com/chainsim/?w=6&h=12&hr=1&chain=60000471008",
        "puyonexus.com/chainsim?h=12&amp;chain=000000060000471008&utm_source=x",
        "http://www.inosendo.com/puyo/rensim/?%3F060000471008",
        "https://www.pndsng.com/puyo/index.html?a67da4bega2f",
        "pndsng.com/puyo/?daaaabegaaf",
    ] {
        assert_eq!(link.parse::<Board>().unwrap().to_string(), ".Y..../RG#..P", "{link}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let fault = |link: &str| SharedGame::from_url(link).unwrap_err();
    assert_eq!(fault("https://example.com/s/1"), UrlError::UnknownSite);
    assert_eq!(fault("puyop.com/s/1_1q1"), UrlError::Move(2));
    assert_eq!(fault("ishikawapuyo.net/simu/pn.html?1_a1"), UrlError::GarbageDrop(1));
    assert_eq!(fault("ishikawapuyo.net/simu/pe.html?~8"), UrlError::Field);
    assert_eq!(fault("puyonexus.com/chainsim/chain/x7Yz"), UrlError::StoredOnServer);
    assert_eq!(fault("puyonexus.com/chainsim/?w=8&chain=4"), UrlError::FieldSize);
    assert_eq!(fault("puyonexus.com/chainsim/?chain=44A"), UrlError::Field);
    assert_eq!(fault("pndsng.com/puyo/?a99999999999999999999b"), UrlError::Field);
    assert!(fault("puyop.com/s/1000").to_string().contains("floats"));
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(500))]

    #[test]
    fn a_game_survives_either_site_s_link(
        board in plain::boards(),
        moves in prop::collection::vec((0..5usize, 0..5usize, 0..25usize), 0..9),
    ) {
        let step = |(axis, child, place): (usize, usize, usize)| ListedMove {
            pair: Pair { axis: Colour::ALL[axis], child: Colour::ALL[child] },
            placement: Moves::ALL.iter().nth(place),
        };
        let shared = SharedGame { board, moves: moves.into_iter().map(step).collect() };
        for site in [Site::Puyop, Site::Ishikawa] {
            prop_assert_eq!(SharedGame::from_url(&shared.to_url(site)), Ok(shared.clone()));
        }
    }

    #[test]
    fn whatever_is_read_from_a_mangled_link_can_be_written_again(
        link in prop_oneof![
            "(puyop.com/s/|İ/simu/p\\?)[~=]?[0-69aqZ.é]{0,5}(_[0189aqEZ]{0,4})?",
            crate::base::testing::mangled("https://www.puyop.com/s/g00b09a6_1wc8i0"),
            crate::base::testing::mangled("puyonexus.com/chainsim/?w=6&chain=60000471008"),
            crate::base::testing::mangled("pndsng.com/puyo/index.html?a67da4bega2f"),
            crate::base::testing::mangled("ishikawapuyo.net/simu/pn.html?~1.23.456006_21qg__u06"),
        ],
    ) {
        if let Ok(shared) = SharedGame::from_url(&link) {
            prop_assert_eq!(SharedGame::from_url(&shared.to_url(Site::Puyop)), Ok(shared));
        }
    }
}
