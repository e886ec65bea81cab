"""Support for embedders that join several views of a column or table: headers, sketches and blending."""
