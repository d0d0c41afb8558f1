//! A page that nobody looks at is not drawn, which neither it nor a later screenshot can tell.

use serde_json::{Value, json};

use crate::support::*;

const FAR_CORNER: &str = "<div id=spot style='position: fixed; right: 0; bottom: 0; width: 50px; height: 50px; background: #f00'></div>";

#[test]
fn observers_and_animations_work_all_over_the_page() {
    let seen = "async () => {
        const [{ intersectionRatio }] = await new Promise(done => new IntersectionObserver(done).observe(spot));
        const [{ contentRect }] = await new Promise(done => new ResizeObserver(done).observe(spot));
        await spot.animate({ opacity: [1, 0] }, 50).finished;
        for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
        return [intersectionRatio, contentRect.width, innerWidth, innerHeight, visualViewport.height, outerWidth >= innerWidth];
    }";
    run(async {
        let page = open(FAR_CORNER).await?;
        assert_eq!(page.evaluate(seen, &Value::Null).await?, json!([1, 50, 1280, 800, 800, true]));
        Ok(())
    });
}

#[test]
fn the_first_screenshot_is_whole_and_resizes_nothing() {
    run(async {
        let page =
            open(&format!("{FAR_CORNER}<script>resizes = 0; onresize = () => resizes++</script>")).await?;
        let picture = abt_picture::Image::decode(&page.screenshot().await?).unwrap();
        assert_eq!(picture.area(), abt_picture::Area::sized(1280, 800));
        assert_eq!(picture.at(1270, 790)[..3], [255, 0, 0]);
        page.settle().await?;
        assert_eq!(page.run_script("resizes").await?, 0);
        Ok(())
    });
}
