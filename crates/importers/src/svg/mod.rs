//! Draws an SVG file, or one of its groups.

mod limits;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use glam::Vec2;
use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{self, Paint, Stop, Tree};

use crate::contain;
use crate::error::{Problem, Result};
use crate::picture::MAX_SIDE;

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
/// The elements that draw something.
const VISIBLE: [&str; 12] = [
    "a", "circle", "ellipse", "g", "line", "path", "polygon", "polyline", "rect", "svg", "switch",
    "use",
];

/// A drawing.
pub struct Svg {
    text: String,
    tree: Tree,
    groups: Vec<Group>,
    /// Where the shapes that mark pivots are in the text.
    markers: Vec<Range<usize>>,
    /// Where each element begins that others may refer to.
    lenders: BTreeSet<usize>,
}

/// An outermost group, or a run of the shapes between two. A lone layer of groups does not count.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its label in Inkscape, or else its `id`.
    pub name: Option<String>,
    /// Where it is in the text.
    elements: Vec<Range<usize>>,
    /// The same for the shape in it that is called `pivot`, and for all that is beside that.
    pivot: Option<(Range<usize>, Vec<Range<usize>>)>,
    /// The selector that finds it.
    selector: &'static str,
}

impl Svg {
    /// Reads the bytes of a file.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        limits::check_entities(&text)?;
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let document = Document::parse_with_options(&text, options).map_err(invalid)?;
        limits::check_elements(&document)?;
        let groups = groups(document.root_element());
        let lenders = lenders(&document);
        let pivots = groups.iter().filter_map(|group| group.pivot.as_ref());
        let markers = Vec::from_iter(pivots.map(|(marker, _)| marker.clone()));
        Ok(Self {
            tree: tree(&text, markers.clone(), &lenders, None)?,
            text: text.to_string(),
            groups,
            markers,
            lenders,
        })
    }

    /// The width and the height of the page, in its own pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.tree.size().width(), self.tree.size().height())
    }

    /// The page, `scale` times its own size. Alpha is not premultiplied.
    pub fn render(&self, scale: f32) -> Result<RgbaImage> {
        self.draw(&self.tree, scale)
    }

    /// From the bottom to the top.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The page with nothing on it but `group`. If that is hidden, it shows only when `revealed`.
    pub fn render_group(&self, group: &Group, scale: f32, revealed: bool) -> Result<RgbaImage> {
        let marker = group.pivot.iter().map(|(marker, _)| marker.clone());
        self.draw(&self.only(group, marker, revealed)?, scale)
    }

    /// The middle of the shape in `group` that is called `pivot`. That shape is never drawn.
    pub fn pivot(&self, group: &Group) -> Result<Option<Vec2>> {
        let Some((_, others)) = &group.pivot else {
            return Ok(None);
        };
        let marker = self.only(group, others.iter().cloned(), true)?;
        Ok(marker.root().abs_bounding_box().map(|bounds| {
            Vec2::new(
                bounds.left() + bounds.right(),
                bounds.top() + bounds.bottom(),
            ) / 2.0
        }))
    }

    /// The colours that it fills and strokes with, in gradients and hidden groups too.
    pub(crate) fn colours(&self) -> Result<BTreeSet<[u8; 3]>> {
        let reveal = self.groups.first().map(|group| group.selector);
        let mut colours = BTreeSet::new();
        let tree = tree(&self.text, self.markers.clone(), &self.lenders, reveal)?;
        each_paint(tree.root(), &mut |_, paint| {
            let used = match paint {
                Paint::Color(colour) => vec![*colour],
                Paint::LinearGradient(it) => it.stops().iter().map(Stop::color).collect(),
                Paint::RadialGradient(it) => it.stops().iter().map(Stop::color).collect(),
                Paint::Pattern(_) => Vec::new(),
            };
            colours.extend(used.iter().map(|it| [it.red, it.green, it.blue]));
        });
        Ok(colours)
    }

    fn only(
        &self,
        group: &Group,
        without: impl Iterator<Item = Range<usize>>,
        revealed: bool,
    ) -> Result<Tree> {
        let others = self
            .groups
            .iter()
            .filter(|it| it.elements != group.elements);
        let others = others.flat_map(|it| it.elements.clone());
        let reveal = revealed.then_some(group.selector);
        tree(
            &self.text,
            others.chain(without).collect(),
            &self.lenders,
            reveal,
        )
    }

    fn draw(&self, tree: &Tree, scale: f32) -> Result<RgbaImage> {
        // A hair over a whole number is rounding.
        let size = (self.size() * scale - 1e-3).ceil().max(Vec2::ONE);
        let [width, height] = size.as_uvec2().to_array();
        let fits = width.max(height) <= MAX_SIDE;
        let pixmap = fits.then(|| Pixmap::new(width, height)).flatten();
        let mut pixmap = pixmap.ok_or_else(|| {
            Problem::new(
                format!("the page would be more than {MAX_SIDE} pixels wide or high"),
                "make it smaller",
            )
        })?;
        let transform = Transform::from_scale(scale, scale);
        limits::check_patterns(tree.root(), scale)?;
        contain(|| resvg::render(tree, transform, &mut pixmap.as_mut()))
            .ok_or_else(out_of_range)?;
        let image = RgbaImage::from_raw(width, height, pixmap.take_demultiplied());
        Ok(image.expect("a pixmap has four bytes a pixel"))
    }
}

fn invalid(error: impl std::fmt::Display) -> Problem {
    Problem::new(
        format!("it is not valid SVG ({error})"),
        "save it again as plain SVG",
    )
}

fn out_of_range() -> Problem {
    invalid("a number in it is out of range")
}

/// Where the style sheets begin, and the elements whose `id` follows some `#`.
fn lenders(document: &Document) -> BTreeSet<usize> {
    let values = (document.descendants()).flat_map(|node| {
        let attributes = node.attributes().map(|attribute| attribute.value());
        attributes.chain(node.text())
    });
    let links = values.flat_map(|value| value.split('#').skip(1));
    let links = links.filter_map(|link| link.split([')', '"', '\'']).next());
    let links = HashSet::<_>::from_iter(links.map(str::trim));
    let lends = |node: &Node| {
        node.has_tag_name("style") || node.attribute("id").is_some_and(|id| links.contains(id))
    };
    let lenders = document.descendants().filter(lends);
    lenders.map(|node| node.range().start).collect()
}

/// The drawing without the elements at `hidden`, and with those that `reveal` selects.
fn tree(
    text: &str,
    mut hidden: Vec<Range<usize>>,
    lenders: &BTreeSet<usize>,
    reveal: Option<&str>,
) -> Result<Tree> {
    hidden.sort_by_key(|range| range.start);
    let (mut edited, mut done) = (String::new(), 0);
    for Range { start, end } in hidden {
        // An element that an entity stands for lies in the DTD, perhaps more than once.
        edited += text.get(done..start).unwrap_or_default();
        // As a definition it does not show, but references still find it.
        if lenders.range(start..end).next().is_some() {
            edited.extend(["<defs>", &text[start..end], "</defs>"]);
        }
        done = end;
    }
    edited += &text[done..];
    let options = usvg::Options {
        style_sheet: reveal.map(|selector| format!("{selector} {{ display: inline !important }}")),
        ..usvg::Options::default()
    };
    let tree = contain(|| Tree::from_str(&edited, &options, &usvg::Resolvers::default()));
    tree.ok_or_else(out_of_range)?.map_err(invalid)
}

fn drawn<'a, 'i>(parent: Node<'a, 'i>) -> Vec<Node<'a, 'i>> {
    let children = parent.children();
    Vec::from_iter(children.filter(|child| VISIBLE.contains(&child.tag_name().name())))
}

fn is_group(node: &Node) -> bool {
    node.has_tag_name("g")
}

fn name<'a>(node: &Node<'a, '_>) -> Option<&'a str> {
    node.attribute((INKSCAPE, "label")).or(node.attribute("id"))
}

fn groups(root: Node) -> Vec<Group> {
    let (elements, selector) = match drawn(root)[..] {
        [layer] if is_group(&layer) && drawn(layer).iter().all(is_group) => {
            (drawn(layer), "svg > g > g")
        }
        _ => (drawn(root), "svg > g"),
    };
    let group = |run: &[Node]| {
        let own = run.first().filter(|node| is_group(node));
        let inside = own.map_or(Vec::new(), |node| drawn(*node));
        // Editors number the second `pivot`, as an `id` must be unique.
        let is_pivot = |node: &Node| {
            let mut names = name(node).into_iter().chain(node.attribute("class"));
            names.any(|name| name.starts_with("pivot"))
        };
        let (markers, others): (Vec<_>, Vec<_>) = inside.into_iter().partition(is_pivot);
        Group {
            name: own.and_then(name).map(str::to_owned),
            elements: run.iter().map(Node::range).collect(),
            pivot: (markers.first())
                .map(|marker| (marker.range(), others.iter().map(Node::range).collect())),
            selector,
        }
    };
    let runs = elements.chunk_by(|a, b| !is_group(a) && !is_group(b));
    runs.map(group).collect()
}

/// Visits what each path is filled and stroked with.
fn each_paint(group: &usvg::Group, visit: &mut impl FnMut(&usvg::Path, &Paint)) {
    for node in group.children() {
        match node {
            usvg::Node::Group(group) => each_paint(group, visit),
            usvg::Node::Path(path) => {
                let fill = path.fill().map(usvg::Fill::paint);
                let stroke = path.stroke().map(usvg::Stroke::paint);
                (fill.into_iter().chain(stroke)).for_each(|paint| visit(path, paint));
            }
            _ => {}
        }
    }
}
