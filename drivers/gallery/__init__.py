"""What drivers/draw_gallery.py runs."""
